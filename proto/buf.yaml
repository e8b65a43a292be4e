version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  except:
    # The service is `lexent.v1.Lexent`.
    - SERVICE_SUFFIX
