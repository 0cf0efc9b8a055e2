"""`python -m sectiongate`, which is how the hosts start the core."""

from sectiongate.cli import main

if __name__ == "__main__":
    main()
