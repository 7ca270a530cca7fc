lunette_folder(wire base PkgConfig::UV)
