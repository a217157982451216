"""All of cozybot's input and output: git, Helm, reports, GitHub, the server and the command line."""
