from journey_runtime import Hopeless


class Declined(Hopeless):
    """No fair item can be written from this teaching."""
