export interface DeploymentFacts {
  format: string;
}
