package lexent

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "lexent/lexentpb"
)

const firstPause = 100 * time.Millisecond

// passing are the failures of a single call that another try may mend. Every call is free of
// side effects, so that is always safe.
var passing = []codes.Code{codes.ResourceExhausted, codes.Unavailable}

func call[Q proto.Message, R any](ctx context.Context, c *Client, rpc func(context.Context, Q, ...grpc.CallOption) (*R, error), request Q) (*R, error) {
	request, _, err := prepare(request)
	if err != nil {
		return nil, err
	}
	for failures := 0; ; failures++ {
		response, err := rpc(ctx, request)
		if err == nil {
			return response, nil
		}
		if err := c.pause(ctx, err, passing, failures); err != nil {
			return nil, err
		}
	}
}

// prepare gives a copy of a request that counts in bytes, and its size.
func prepare[Q proto.Message](request Q) (Q, int, error) {
	encoded, err := proto.Marshal(request)
	if err != nil || !request.ProtoReflect().IsValid() {
		return request, 0, status.Error(codes.InvalidArgument, "the request is nil, or has text that is not UTF-8; mend that with strings.ToValidUTF8")
	}
	request = proto.CloneOf(request)
	message := request.ProtoReflect()
	if unit := message.Descriptor().Fields().ByName("offset_unit"); unit != nil && !message.Has(unit) {
		message.Set(unit, protoreflect.ValueOfEnum(pb.OffsetUnit_OFFSET_UNIT_UTF8_BYTES.Number()))
	}
	return request, len(encoded), nil
}

// pause waits before the next try, or gives the error to report if there is to be none.
func (c *Client) pause(ctx context.Context, err error, retried []codes.Code, failures int) error {
	failure := status.Convert(err)
	// The server's own refusals have details.
	if failure.Code() == codes.Unavailable && len(failure.Details()) == 0 {
		err = status.Errorf(codes.Unavailable, "cannot reach lexent at %s; start it with `lexent serve` (%s)", c.address, failure.Message())
	}
	if failures >= c.retries || !slices.Contains(retried, failure.Code()) {
		return err
	}
	delay := min(firstPause<<min(failures, 5), 2*time.Second)
	select {
	case <-time.After(delay*3/4 + rand.N(delay/2)):
		return nil
	case <-ctx.Done():
		return err
	}
}
