lunette_folder(keeper wire proc)
