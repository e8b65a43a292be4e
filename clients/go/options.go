package lexent

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	pb "lexent/lexentpb"
)

// Options say where a server is, and how to reach it. The zero value suits `lexent serve`.
type Options struct {
	// Address is HOST:PORT, or https://HOST:PORT for TLS. By default it is $LEXENT_SERVER, or
	// else 127.0.0.1:50051.
	Address string
	// Key is an API key. By default it is $LEXENT_KEY.
	Key string
	// CA is a PEM file of the authority to trust. It turns TLS on.
	CA string
	// Certificate and PrivateKey are PEM files that identify this client. They turn TLS on.
	Certificate, PrivateKey string
	// Retries is how often to try again while the server is overloaded or away. Zero means 5,
	// and a negative number none.
	Retries int
}

// New makes a client. Nothing connects until the first call.
func New(options Options) (*Client, error) {
	address := cmp.Or(options.Address, os.Getenv("LEXENT_SERVER"), "127.0.0.1:50051")
	target, isSecure := strings.CutPrefix(strings.TrimPrefix(address, "http://"), "https://")
	transport := insecure.NewCredentials()
	if isSecure || options.CA != "" || options.Certificate != "" || options.PrivateKey != "" {
		config, err := options.tls()
		if err != nil {
			return nil, fmt.Errorf("lexent: %w", err)
		}
		transport = credentials.NewTLS(config)
	}
	// The default would go on refusing calls for minutes after a server is back.
	reconnect := backoff.Config{BaseDelay: firstPause, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second}
	connection, err := grpc.NewClient(strings.TrimSuffix(target, "/"),
		grpc.WithTransportCredentials(transport),
		grpc.WithPerRPCCredentials(key(cmp.Or(options.Key, os.Getenv("LEXENT_KEY")))),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: 20 * time.Second}),
	)
	if err != nil {
		return nil, fmt.Errorf("lexent: %w", err)
	}
	return &Client{address, cmp.Or(options.Retries, 5), connection, pb.NewLexentClient(connection)}, nil
}

func (options Options) tls() (*tls.Config, error) {
	config := &tls.Config{}
	if options.CA != "" {
		pem, err := os.ReadFile(options.CA)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s has no certificate; give a PEM file", options.CA)
		}
	}
	if options.Certificate != "" || options.PrivateKey != "" {
		pair, err := tls.LoadX509KeyPair(options.Certificate, options.PrivateKey)
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// key is sent with every call, unless it is empty.
type key string

func (k key) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	if k == "" {
		return nil, nil
	}
	return map[string]string{"authorization": "Bearer " + string(k)}, nil
}

// RequireTransportSecurity is false, for loopback and for meshes that add TLS themselves.
func (key) RequireTransportSecurity() bool { return false }
