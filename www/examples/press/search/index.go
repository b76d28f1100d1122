// Package search finds articles that are alike.
package search

import (
	"math"
	"strings"
)

// An Index has the count of each word in each article.
type Index struct {
	numbers map[string]int
	counts  [][]float64
}

// Add counts the words of one more article, whose text comes from walk.
func (index *Index) Add(walk func(visit func(text string))) {
	var counts []float64
	walk(func(text string) { counts = index.countWords(counts, text) })
	index.counts = append(index.counts, counts)
}

func (index *Index) countWords(counts []float64, text string) []float64 {
	for _, word := range strings.Fields(text) {
		number := index.numberOf(stem(word))
		for len(counts) <= number {
			counts = append(counts, 0)
		}
		counts[number]++
	}
	return counts
}

func (index *Index) numberOf(word string) int {
	if index.numbers == nil {
		index.numbers = map[string]int{}
	}
	number, known := index.numbers[word]
	if !known {
		number = len(index.numbers)
		index.numbers[word] = number
	}
	return number
}

func stem(word string) string {
	for _, ending := range []string{"ing", "ed", "ly", "s"} {
		if rest, found := strings.CutSuffix(word, ending); found {
			return rest
		}
	}
	return word
}

// MostAlike gives the article whose words are nearest to those of the given one.
func (index *Index) MostAlike(article int) (best int) {
	highest := 0.0
	for other, counts := range index.counts {
		if likeness := cosine(index.counts[article], counts); other != article && likeness > highest {
			best, highest = other, likeness
		}
	}
	return best
}

func cosine(a, b []float64) float64 {
	return dot(a, b) / math.Sqrt(dot(a, a)*dot(b, b))
}

func dot(a, b []float64) (sum float64) {
	for at := range min(len(a), len(b)) {
		sum += a[at] * b[at]
	}
	return sum
}
