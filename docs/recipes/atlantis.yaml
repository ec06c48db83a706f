# The server's repos.yaml. tglint must be on the server's PATH; each project is linted before it is planned.
# Start the server with --checkout-strategy merge, so that each clone has the base branch.
workflows:
  terragrunt:
    plan:
      steps:
        # The cache is in the home directory of the server's user, and so outlives a pull request.
        - run: tglint fetch --base "origin/$BASE_BRANCH_NAME" . || echo "Some reads go unchecked."
        - run: tglint --color never --base "origin/$BASE_BRANCH_NAME" .
        - run: terragrunt plan -input=false -out="$PLANFILE"
    apply:
      steps:
        - run: terragrunt apply -input=false "$PLANFILE"
