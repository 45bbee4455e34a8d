"""The result: names, hierarchy, assigning, editing and saving."""
