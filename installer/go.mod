module safety-net/installer

go 1.26.0
