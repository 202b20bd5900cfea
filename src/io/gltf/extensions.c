/* The extensions that a file may require. */
#include "io/gltf/gltf.h"

#include <fnmatch.h>

static const char *const accepted[] = {
    /* These are read. */
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_animation_pointer",
    "KHR_draco_mesh_compression", "KHR_mesh_quantization", "KHR_meshopt_compression",
    "KHR_node_visibility",
    /* These change only how the scene is drawn. */
    "*_materials_*", "*_texture_*", "*_lights_*", "*_packing_*", "KHR_technique*_webgl",
    "KHR_gaussian_splatting*", "CESIUM_primitive_outline", "EXT_mesh_primitive_edge_visibility",
    "MSFT_lod",
    /* These add sound, behaviour or metadata to triangles that are whole without them. */
    "*_audio*", "*_physics_*", "*_metadata", "*_features", "KHR_xmp*", "KHR_implicit_shapes",
    "KHR_interactivity", "KHR_node_hoverability", "KHR_node_selectability", "EXT_mesh_manifold",
    "AGI_articulations", "GODOT_single_root", "GRIFFEL_bim_data", "VRM", "VRMC_*"};

static bool is_accepted(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(accepted); i++)
        if (fnmatch(accepted[i], name, 0) == 0)
            return true;
    return false;
}

tulle_status tl_gltf_check_extensions(struct gltf *gltf)
{
    struct node required = member_of(&gltf->top, "extensionsRequired");
    size_t count = 0;
    TRY(tl_node_list(&required, &count));
    for (size_t i = 0; i < count; i++) {
        struct node extension = item_of(&required, i);
        const char *name = json_string_value(extension.json);
        if (!name)
            return EXPECTED(&extension, "the name of an extension");
        if (!is_accepted(name))
            return REFUSE_AT(&extension, "%s is not supported; export the file without it", name);
        gltf->requires_draco |= fnmatch("KHR_draco_mesh_compression", name, 0) == 0;
        gltf->requires_meshopt |= fnmatch("*_meshopt_compression", name, 0) == 0;
    }
    return TULLE_OK;
}
