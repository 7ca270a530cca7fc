lunette_folder(keys base)
