package main

import (
	"context"
	"fmt"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query/cluster"
)

func checkCommand() command {
	return command{
		use:     "check",
		summary: "Verify every stored byte and statistic of the index",
		help: `Verify every byte of the index against its checksum. Then work out every count,
length, norm and score bound again from the stored text, and compare.`,
		example: "salient check -i letters.db",
		bind: func(f *ask.Flags) func(context.Context, []string) error {
			path := bindIndex(f)
			return func(ctx context.Context, args []string) error {
				if len(args) > 0 {
					return ask.Usagef("check takes no paths; to check that index, run salient check -i %s",
						ask.Quote(args[0]))
				}
				return check(ctx, *path)
			}
		},
	}
}

func check(ctx context.Context, path string) error {
	if cluster.IsAddress(path) {
		return unserved(path, "this command")
	}
	ix, err := index.Open(path) // which upgrades nothing: a check leaves the file as it is
	if err != nil {
		return explainMissing(path, err)
	}
	defer ix.Close()
	if err := ix.Check(ctx); err != nil {
		return err
	}
	_, err = fmt.Printf("%s is sound: %s in %s\n", table.Safe(path), wording.Plural(ix.Len(), "document"),
		ask.Bytes(ix.Size()))
	return err
}
