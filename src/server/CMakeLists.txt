lunette_folder(server api wire)
