# The server's repos.yaml. tglint must be on the server's PATH; each project is linted before it is planned.
workflows:
  terragrunt:
    plan:
      steps:
        # The cache is in the home directory of the server's user, and so outlives a pull request.
        - run: tglint fetch . || echo "Some reads go unchecked."
        - run: tglint --color never .
        - run: terragrunt plan -input=false -out="$PLANFILE"
    apply:
      steps:
        - run: terragrunt apply -input=false "$PLANFILE"
