// CI services whose files are not followed. They also keep variables in their own settings.
const FOLDER =
  /^\.(?:circleci|buildkite|woodpecker|evergreen|semaphore|teamcity|tekton|harness|kokoro|cloudbuild|pipelines|ado|azure[-_/]?(?:pipelines|devops)|(?:forgejo|gitea)\/workflows)\//;
const FILE =
  /^(?:(?:\.travis|\.drone|\.woodpecker|\.evergreen.*|bitbucket-pipelines|\.?appveyor|buildspec.*|cloudbuild.*|codefresh|\.cirrus|(?:.*\/)?\.?azure-pipelines.*)\.ya?ml|(?:[^/]+\/)?Jenkinsfile[^/]*)$/;

export function isOfOtherCi(file: string): boolean {
  return FOLDER.test(file) || FILE.test(file);
}
