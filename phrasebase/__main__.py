"""The program as a process of its own."""

import atexit
import gc


def run() -> None:
    # Nearly all that a command makes lives to its end. Searching it for garbage is a seventh of a quick query's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from phrasebase.cli import main

    main()


if __name__ == "__main__":
    run()
