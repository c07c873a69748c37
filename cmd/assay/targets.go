package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"assay/generator"
	"assay/internal/code/outline"
)

// parseShard reads I/N, which may be "", into a request.
func parseShard(shard string, request *generator.Request) error {
	index, count, _ := strings.Cut(shard, "/")
	request.Shard, _ = strconv.Atoi(index)
	request.Shards, _ = strconv.Atoi(count)
	if shard != "" && request.Shards < 1 {
		return fmt.Errorf("--shard takes I/N, such as 2/4, not %q", shard)
	}
	return nil
}

// parseTargets takes no arguments for the working folder.
func parseTargets(args []string) (targets []generator.Target) {
	if len(args) == 0 {
		args = []string{"."}
	}
	for _, arg := range args {
		targets = append(targets, parseTarget(arg))
	}
	return targets
}

// parseTarget splits PATH:SYMBOL, unless the colon belongs to the path.
func parseTarget(arg string) generator.Target {
	if route := outline.RouteSymbol.FindStringIndex(arg); route != nil && strings.HasSuffix(arg[:route[0]], ":") {
		return generator.Target{Path: arg[:route[0]-1], Symbol: arg[route[0]:]}
	}
	colon := strings.LastIndex(arg, ":")
	if _, err := os.Stat(arg); err == nil || colon < 0 || strings.ContainsAny(arg[colon:], `/\`) {
		return generator.Target{Path: arg}
	}
	return generator.Target{Path: arg[:colon], Symbol: arg[colon+1:]}
}
