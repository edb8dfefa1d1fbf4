from annotations.errors import LagerError

__all__ = ["LagerError"]
