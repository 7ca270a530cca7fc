lunette_folder(term base PkgConfig::UTF8PROC)
