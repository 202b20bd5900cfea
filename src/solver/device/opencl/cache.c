/* An entry is a checksum and then the driver's binary. Drivers may crash on a damaged binary, so
 * none reaches them unchecked. */
#include "solver/device/opencl/cache.h"

#include "base/files/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

struct cache_key tl_cache_key(const tulle_device_info *device, const char *options,
                              const char *source)
{
    const char *parts[] = {device->name, device->platform, device->driver, options, source};
    XXH128_hash_t hashes[COUNT_OF(parts)];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hashes[i] = XXH3_128bits(parts[i], strlen(parts[i]));
    XXH128_hash_t whole = XXH3_128bits(hashes, sizeof hashes);
    return (struct cache_key){whole.high64, whole.low64};
}

/* Seeded by the key, so that an entry under the wrong name is a miss too. */
static uint64_t checksum(struct cache_key key, const void *binary, size_t size)
{
    return XXH3_64bits_withSeed(binary, size, key.low);
}

bool tl_cache_path(struct cache_key key, const char *ending, char path[PATH_MAX])
{
    static const struct {
        const char *variable, *below;
    } homes[] = {{"TULLE_CACHE", ""}, {"XDG_CACHE_HOME", "/tulle"}, {"HOME", "/.cache/tulle"}};
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        const char *home = getenv(homes[i].variable);
        if (!home || !*home)
            continue;
        int length = snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 "%016" PRIx64 "%s", home,
                              homes[i].below, key.high, key.low, ending);
        return length > 0 && length < PATH_MAX;
    }
    return false;
}

const unsigned char *tl_cache_load(struct pool *pool, struct cache_key key, size_t *size)
{
    char path[PATH_MAX];
    uint64_t stored;
    struct bytes file;
    if (!tl_cache_path(key, ".bin", path) || tl_read_bytes(path, pool, &file, NULL) != TULLE_OK ||
        file.size <= sizeof stored)
        return NULL;
    const char *entry = file.data;
    memcpy(&stored, entry, sizeof stored);
    const unsigned char *binary = (const unsigned char *)entry + sizeof stored;
    *size = file.size - sizeof stored;
    return stored == checksum(key, binary, *size) ? binary : NULL;
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

bool tl_cache_write(struct cache_key key, const char *ending, const void *head, size_t head_size,
                    const void *body, size_t size)
{
    char path[PATH_MAX], temporary[PATH_MAX];
    if (!tl_cache_path(key, ending, path) || !tl_cache_path(key, ".XXXXXX", temporary))
        return false;
    make_parents(path);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return false;
    FILE *file = fdopen(descriptor, "wb");
    bool written =
        file && fwrite(head, head_size, 1, file) == 1 && fwrite(body, size, 1, file) == 1;
    written &= (file ? fclose(file) : close(descriptor)) == 0;
    if (written && rename(temporary, path) == 0)
        return true;
    (void)unlink(temporary);
    return false;
}

void tl_cache_store(struct cache_key key, const unsigned char *binary, size_t size)
{
    uint64_t sum = checksum(key, binary, size);
    (void)tl_cache_write(key, ".bin", &sum, sizeof sum, binary, size);
}

/* A claim is a lock on one byte of an empty file. */
bool tl_cache_claim(struct cache_key key, bool waits, int *claim)
{
    char path[PATH_MAX];
    *claim = -1;
    if (!tl_cache_path(key, "", path))
        return true;
    make_parents(path);
    memcpy(strrchr(path, '/'), "/.claims", sizeof "/.claims");
    *claim = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(key.low >> 34), .l_len = 1};
    if (*claim < 0 || fcntl(*claim, waits ? F_SETLKW : F_SETLK, &byte) == 0 ||
        (errno != EAGAIN && errno != EACCES) || waits)
        return true;
    tl_cache_release(*claim);
    return false;
}

void tl_cache_release(int claim)
{
    if (claim >= 0)
        close(claim);
}
