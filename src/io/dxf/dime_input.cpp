#include "io/dxf/dime_input.h"

#include <dime/Input.h>
#include <memory>

struct dime_input {
    dimeInput reader;
};

dime_input *tl_dime_open(FILE *stream)
{
    try {
        auto input = std::make_unique<dime_input>();
        return input->reader.setFileHandle(stream) ? input.release() : nullptr;
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}

void tl_dime_close(dime_input *input)
{
    delete input;
}

bool tl_dime_next(dime_input *input, int *code, const char **value, int *line)
{
    int32 read = 0;
    try {
        *value = input->reader.readGroupCode(read) ? input->reader.readString() : nullptr;
    } catch (const std::bad_alloc &) {
        *value = nullptr;
    }
    *code = read;
    *line = input->reader.getFilePosition() + (*value ? 0 : 1);
    return *value != nullptr;
}
