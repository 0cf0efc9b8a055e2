"""The code behind the Dynamo nodes. Standard library and pythonnet only, Python 3.9."""
