def new_subjects(result, new):
    return new[:0], new[:0], new[:0]
