lunette_folder(mux keys term proc PkgConfig::PCRE2)
