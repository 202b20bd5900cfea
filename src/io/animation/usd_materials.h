/* Materials in a USD file, as networks of UsdPreviewSurface. */
#ifndef TL_IO_ANIMATION_USD_MATERIALS_H
#define TL_IO_ANIMATION_USD_MATERIALS_H

#include "io/appearance/appearance.h"
#include "io/stream/sink.h"

/* A scope of them all, within the root prim, whose name is `prim`. */
void tl_put_usd_materials(struct sink *sink, const char *prim, const struct appearance *appearance);

/* The line that binds a prim to one of them. */
void tl_put_usd_binding(struct sink *sink, const char *prim, const struct material *material);

#endif
