// Press builds a web site from articles in Markdown. It makes up its own articles, so it needs no files.
package main

import (
	"fmt"
	"log"
	"math/rand"
	"os"
	"runtime/pprof"
	"strings"

	"example.com/press/site"
)

var words = strings.Fields(`the a of to and in that cache thread request queue latency buffer index
	shard replica timeout retry budget socket kernel page lock measured waiting copied parsing slowly`)

func sentence(dice *rand.Rand) string {
	var text strings.Builder
	for range 8 + dice.Intn(12) {
		word := words[dice.Intn(len(words))]
		switch dice.Intn(14) {
		case 0:
			word = "*" + word + " [" + word + "](/" + word + ")*"
		case 1:
			word = "`" + word + "`"
		}
		text.WriteString(word + " ")
	}
	return text.String()
}

func article(dice *rand.Rand) string {
	var text strings.Builder
	for range 12 {
		text.WriteString("# " + sentence(dice) + "\n")
		for _, start := range []string{"", "", "- ", "- ", "> ", "> - ", "> > ", ""} {
			text.WriteString(start + sentence(dice) + "\n")
		}
		if dice.Intn(4) == 0 {
			text.WriteString("    for try := 0; try < 3; try++ {\n        if send(\"ping\") { return }\n    }\n")
		}
	}
	return text.String()
}

func main() {
	dice := rand.New(rand.NewSource(1))
	articles := make([]string, 3000)
	for number := range articles {
		articles[number] = article(dice)
	}

	profile, err := os.Create("cpu.pprof")
	if err != nil {
		log.Fatal(err)
	}
	if err := pprof.StartCPUProfile(profile); err != nil {
		log.Fatal(err)
	}
	defer pprof.StopCPUProfile()

	size, err := site.Build(articles)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(size, "bytes")
}
