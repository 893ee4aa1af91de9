package main

import "safety-net/benchmarks/internal/bench"

func dashboardPages(*bench.Project) ([]feature, func()) { return nil, func() {} }
