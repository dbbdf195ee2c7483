"""Takes the place of PyInstaller's ctypes hook inside the executable."""


def install() -> None:
    """Do nothing. The stock hook imports ctypes at every start, to find libraries that we do not load."""
