//! What the specifications of gRPC ask of a server.
