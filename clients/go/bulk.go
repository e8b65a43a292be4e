package lexent

import (
	"context"
	"iter"
	"strconv"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "lexent/lexentpb"
)

// An Outcome is what one request of a bulk call got: a response, or else an error of its own.
//
// A bulk call gives one for each request, in order, and reads only a little ahead. If its
// stream breaks, it sends the unanswered requests again. If that fails too, it ends by giving an
// error in place of an Outcome.
type Outcome[R any] struct {
	Response *R
	Err      error
}

// The most that a bulk call leaves unanswered. The bytes are half of what nginx lets a stream send.
const (
	windowItems = 256
	windowBytes = 512 << 10
)

// A proxy that breaks a stream may give any of these.
var broken = append([]codes.Code{codes.Canceled, codes.Internal, codes.Unknown}, passing...)

// result is a pointer to S, a stream's message that wraps an R.
type result[S, R any] interface {
	*S
	GetResponse() *R
	GetError() *pb.Error
}

type message[Q any] interface {
	*Q
	proto.Message
}

// An item is a request that has no outcome yet. One with an error is never sent.
type item[Q any] struct {
	request *Q
	bytes   int
	err     error
}

// A transfer is one bulk call, over as many streams as it takes.
type transfer[Q, R any, PQ message[Q]] struct {
	next     func() (PQ, bool)
	yield    func(Outcome[R], error) bool
	backlog  []item[Q]
	bytes    int
	failures int
	isClosed bool
	// isLeft says that the caller wants no more outcomes.
	isLeft bool
}

func bulk[R, Q, S any, PQ message[Q], PS result[S, R]](ctx context.Context, c *Client, open func(context.Context, ...grpc.CallOption) (grpc.BidiStreamingClient[Q, S], error), requests iter.Seq[PQ]) iter.Seq2[Outcome[R], error] {
	return func(yield func(Outcome[R], error) bool) {
		next, stop := iter.Pull(requests)
		defer stop()
		t := &transfer[Q, R, PQ]{next: next, yield: yield}
		for t.fill(); len(t.backlog) > 0 && !t.isLeft; t.fill() {
			switch err := exchange[S, PS](ctx, t, open); {
			case err == nil:
			// A message past the server's limit ends the stream, but is only that item's fault.
			case status.Code(err) == codes.OutOfRange:
				t.settle(Outcome[R]{Err: err})
			default:
				if err := c.pause(ctx, err, broken, t.failures); err != nil {
					yield(Outcome[R]{}, err)
					return
				}
				t.failures++
			}
		}
	}
}

// exchange uses one stream until it breaks, or nothing is left to do.
func exchange[S any, PS result[S, R], Q, R any, PQ message[Q]](ctx context.Context, t *transfer[Q, R, PQ], open func(context.Context, ...grpc.CallOption) (grpc.BidiStreamingClient[Q, S], error)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := open(ctx)
	if err != nil {
		return err
	}
	// Sending can block until results are taken. If it fails, Recv gives the reason.
	outbox := make(chan *Q, windowItems)
	go func() {
		for request := range outbox {
			_ = stream.Send(request)
		}
		_ = stream.CloseSend()
	}()
	finish := sync.OnceFunc(func() { close(outbox) })
	defer finish()

	for fresh := t.backlog; len(t.backlog) > 0 && !t.isLeft; fresh = t.fill() {
		for _, own := range fresh {
			if own.err == nil {
				outbox <- own.request
			}
		}
		if t.isClosed {
			finish()
		}
		if err := t.backlog[0].err; err != nil {
			t.settle(Outcome[R]{Err: err})
			continue
		}
		received, err := stream.Recv()
		if err != nil {
			return err
		}
		t.settle(Outcome[R]{PS(received).GetResponse(), toStatus(PS(received).GetError())})
	}
	if !t.isLeft {
		// Waiting for the end keeps the server from logging the stream as cancelled.
		finish()
		_, _ = stream.Recv()
	}
	return nil
}

// fill takes as many requests as there is room for, and gives those.
func (t *transfer[Q, R, PQ]) fill() []item[Q] {
	known := len(t.backlog)
	for !t.isClosed && !t.isLeft && len(t.backlog) < windowItems && t.bytes < windowBytes {
		request, ok := t.next()
		if t.isClosed = !ok; ok {
			request, bytes, err := prepare(request)
			t.backlog = append(t.backlog, item[Q]{request, bytes, err})
			t.bytes += bytes
		}
	}
	return t.backlog[known:]
}

// settle gives the oldest request its outcome.
func (t *transfer[Q, R, PQ]) settle(outcome Outcome[R]) {
	t.bytes -= t.backlog[0].bytes
	t.backlog, t.failures = t.backlog[1:], 0
	t.isLeft = !t.yield(outcome, nil)
}

func toStatus(failure *pb.Error) error {
	if failure == nil {
		return nil
	}
	code := codes.Unknown
	_ = code.UnmarshalJSON([]byte(strconv.Quote(failure.Code)))
	return status.Error(code, failure.Message)
}
