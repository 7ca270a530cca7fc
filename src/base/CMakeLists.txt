lunette_folder(base)
