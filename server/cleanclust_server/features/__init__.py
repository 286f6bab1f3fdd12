"""One folder for each proto file: a task for each job, and in `calls` a function for each other RPC."""
