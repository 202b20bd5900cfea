/* tulle: a cloth and soft-body solver on OpenCL. Include this header, which gathers the others. */
#ifndef TULLE_H
#define TULLE_H

#include <tulle/appearance.h>
#include <tulle/attribute.h>
#include <tulle/cache.h>
#include <tulle/clock.h>
#include <tulle/constraint.h>
#include <tulle/contact.h>
#include <tulle/cut.h>
#include <tulle/device.h>
#include <tulle/diagnostics.h>
#include <tulle/drawing.h>
#include <tulle/dress.h>
#include <tulle/ensemble.h>
#include <tulle/fabric.h>
#include <tulle/fit.h>
#include <tulle/garment.h>
#include <tulle/image.h>
#include <tulle/inspect.h>
#include <tulle/lattice.h>
#include <tulle/mapping.h>
#include <tulle/mesh.h>
#include <tulle/motion.h>
#include <tulle/object.h>
#include <tulle/output.h>
#include <tulle/paint.h>
#include <tulle/pattern.h>
#include <tulle/pattern_exchange.h>
#include <tulle/plugin.h>
#include <tulle/query.h>
#include <tulle/rest.h>
#include <tulle/rig.h>
#include <tulle/rope.h>
#include <tulle/scene.h>
#include <tulle/sewing.h>
#include <tulle/skin.h>
#include <tulle/snapshot.h>
#include <tulle/softbody.h>
#include <tulle/status.h>
#include <tulle/surface.h>
#include <tulle/tool.h>
#include <tulle/tuning.h>
#include <tulle/world.h>
#include <tulle/wrench.h>

#endif
