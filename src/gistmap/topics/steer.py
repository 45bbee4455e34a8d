def steer(*a):
    raise NotImplementedError


def with_every_seed(result):
    return result
