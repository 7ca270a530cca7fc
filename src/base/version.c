#include "base/version.h"

const char RELEASE[] = LUNETTE_VERSION;
