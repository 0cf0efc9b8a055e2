"""Views of a verdict. They do no arithmetic of their own."""
