package main

import (
	"context"
	"fmt"

	"lodestone/internal/action"
	"lodestone/internal/service/client"
)

// printSpeechProblems reports a voice, or a program of the owner's, that has failed.
func printSpeechProblems(ctx context.Context, held *client.Client) {
	problems, _ := action.SpeechProblems.Ask(ctx, held, action.None{}) // a service that has gone has none
	for _, problem := range problems {
		fmt.Println("speech: ", problem)
	}
}
