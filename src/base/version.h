/* The versions that processes compare. */
#pragma once

extern const char RELEASE[]; /* as in 1.2.3 */

/* Of what one server leaves for the next. It rises with any change to the store, to the checkpoint of a pane
 * or the layout, or to a saved terminal, and every release reads all earlier ones. */
enum { CHECKPOINT_VERSION = 1 };
