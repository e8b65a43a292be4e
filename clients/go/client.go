// Package lexent is the client of lexent, for lexical substitution and textual entailment.
//
// Offsets count bytes, as Go's strings do. A call's deadline is that of its context. Errors
// from the server are gRPC statuses, which [status.Code] reads.
package lexent

import (
	"context"
	"iter"

	"google.golang.org/grpc"

	pb "lexent/lexentpb"
)

// A Client is a connection to a server, which goroutines may share.
type Client struct {
	address    string
	retries    int
	connection *grpc.ClientConn
	stub       pb.LexentClient
}

// Close ends the connection, and any call in flight.
func (c *Client) Close() error {
	return c.connection.Close()
}

// Substitute finds the words that can replace a word of a text, best first. The word is
// the request's TargetWord, or the span in its Target.
func (c *Client) Substitute(ctx context.Context, request *pb.SubstituteRequest) (*pb.SubstituteResponse, error) {
	return call(ctx, c, c.stub.Substitute, request)
}

// Suggest finds substitutes for every word of a paragraph.
func (c *Client) Suggest(ctx context.Context, request *pb.SuggestRequest) (*pb.SuggestResponse, error) {
	return call(ctx, c, c.stub.Suggest, request)
}

// Expand gives each word or phrase of a search query the synonyms of its sense there.
func (c *Client) Expand(ctx context.Context, request *pb.ExpandRequest) (*pb.ExpandResponse, error) {
	return call(ctx, c, c.stub.Expand, request)
}

// Paraphrase makes variants of a text that keep its meaning.
func (c *Client) Paraphrase(ctx context.Context, request *pb.ParaphraseRequest) (*pb.ParaphraseResponse, error) {
	return call(ctx, c, c.stub.Paraphrase, request)
}

// Entail decides whether a text implies a hypothesis.
func (c *Client) Entail(ctx context.Context, request *pb.EntailRequest) (*pb.EntailResponse, error) {
	return call(ctx, c, c.stub.Entail, request)
}

// EntailWord decides whether a sentence entails itself with one word replaced, and the reverse.
func (c *Client) EntailWord(ctx context.Context, request *pb.EntailWordRequest) (*pb.EntailWordResponse, error) {
	return call(ctx, c, c.stub.EntailWord, request)
}

// Check checks each sentence of an answer against source passages. The request's Question is
// optional, and a passage without an Id has its position, from 1.
func (c *Client) Check(ctx context.Context, request *pb.CheckRequest) (*pb.CheckResponse, error) {
	return call(ctx, c, c.stub.Check, request)
}

// FindPath finds a shortest path between two words in the language's semantic graph.
func (c *Client) FindPath(ctx context.Context, request *pb.FindPathRequest) (*pb.FindPathResponse, error) {
	return call(ctx, c, c.stub.FindPath, request)
}

// ListLanguages lists the server's languages, with their resources and methods.
func (c *Client) ListLanguages(ctx context.Context) (*pb.ListLanguagesResponse, error) {
	return call(ctx, c, c.stub.ListLanguages, &pb.ListLanguagesRequest{})
}

// SubstituteAll is Substitute in bulk. See [Outcome].
func (c *Client) SubstituteAll(ctx context.Context, requests iter.Seq[*pb.SubstituteRequest]) iter.Seq2[Outcome[pb.SubstituteResponse], error] {
	return bulk[pb.SubstituteResponse](ctx, c, c.stub.SubstituteStream, requests)
}

// SuggestAll is Suggest in bulk. See [Outcome].
func (c *Client) SuggestAll(ctx context.Context, requests iter.Seq[*pb.SuggestRequest]) iter.Seq2[Outcome[pb.SuggestResponse], error] {
	return bulk[pb.SuggestResponse](ctx, c, c.stub.SuggestStream, requests)
}

// ExpandAll is Expand in bulk. See [Outcome].
func (c *Client) ExpandAll(ctx context.Context, requests iter.Seq[*pb.ExpandRequest]) iter.Seq2[Outcome[pb.ExpandResponse], error] {
	return bulk[pb.ExpandResponse](ctx, c, c.stub.ExpandStream, requests)
}

// ParaphraseAll is Paraphrase in bulk. See [Outcome].
func (c *Client) ParaphraseAll(ctx context.Context, requests iter.Seq[*pb.ParaphraseRequest]) iter.Seq2[Outcome[pb.ParaphraseResponse], error] {
	return bulk[pb.ParaphraseResponse](ctx, c, c.stub.ParaphraseStream, requests)
}

// EntailAll is Entail in bulk. See [Outcome].
func (c *Client) EntailAll(ctx context.Context, requests iter.Seq[*pb.EntailRequest]) iter.Seq2[Outcome[pb.EntailResponse], error] {
	return bulk[pb.EntailResponse](ctx, c, c.stub.EntailStream, requests)
}

// EntailWordAll is EntailWord in bulk. See [Outcome].
func (c *Client) EntailWordAll(ctx context.Context, requests iter.Seq[*pb.EntailWordRequest]) iter.Seq2[Outcome[pb.EntailWordResponse], error] {
	return bulk[pb.EntailWordResponse](ctx, c, c.stub.EntailWordStream, requests)
}

// CheckAll is Check in bulk. See [Outcome].
func (c *Client) CheckAll(ctx context.Context, requests iter.Seq[*pb.CheckRequest]) iter.Seq2[Outcome[pb.CheckResponse], error] {
	return bulk[pb.CheckResponse](ctx, c, c.stub.CheckStream, requests)
}
