version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  except:
    # The service is `lexent.v1.Lexent`.
    - SERVICE_SUFFIX
    # A stream takes the requests of its single call.
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_REQUEST_STANDARD_NAME
    - RPC_RESPONSE_STANDARD_NAME
