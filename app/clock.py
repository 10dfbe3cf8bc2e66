"""Seconds as people read them."""


def clock(seconds: float, is_exact: bool = True) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{'' if is_exact else '~'}{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"
