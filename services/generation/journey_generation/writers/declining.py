from journey_runtime.failures import Hopeless


class Declined(Hopeless):
    """No fair item can be written from this teaching."""
