module safety-net/benchmarks

go 1.26.0
