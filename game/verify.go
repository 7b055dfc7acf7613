package game

import (
	"cmp"
	"context"
	"time"

	"github.com/hindsight/hindsight/internal/server/admission"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// maxVerifyTimeout is well within the time for which a client waits to be welcomed.
const maxVerifyTimeout = 20 * time.Second

func applicantOf(hello *control.Hello, address string) Applicant {
	return Applicant{netsync.NewName(hello.Name).String(), hello.Password, hello.Token, address}
}

// verifier returns the engine's side of ServerConfig.Verify.
func verifier(verify func(context.Context, Applicant) *transport.Closed, timeout time.Duration) func(*control.Hello, string) context.Context {
	if verify == nil {
		return nil
	}
	return func(hello *control.Hello, address string) context.Context {
		applicant := applicantOf(hello, address)
		late := &transport.Closed{Reason: transport.ReasonRefused, Text: "the login could not be checked in time"}
		limited, release := context.WithTimeoutCause(context.Background(), cmp.Or(timeout, 5*time.Second), late)
		verdict, decide := context.WithCancelCause(limited)
		go func() {
			defer release()
			if refusal := verify(verdict, applicant); refusal != nil {
				decide(refusal)
			} else {
				decide(admission.ErrVerified)
			}
		}()
		return verdict
	}
}
