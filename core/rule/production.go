package rule

import "safety-net/core/internal/effect"

var production = []Rule{
	{
		ID: ProductionData, Verb: effect.ChangeData,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible | InProduction,
		Reason:   "This changes data or a schema in production.",
		Safer:    "Try it on a development database, and give the user the change to run.",
		Harmful:  "RAILS_ENV=production rails db:migrate",
		Harmless: "RAILS_ENV=production rails db:migrate:status",
	},
	{
		ID: ProductionDeploy, Verb: effect.Deploy,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible | InProduction | ApprovedOnce,
		Reason:   "This changes what runs in production.",
		Safer:    "Deploy to a preview or to staging, or use the dry run if there is one.",
		Harmful:  "vercel deploy --prod",
		Harmless: "vercel build --prod",
	},
	{
		ID: ProductionTests, Verb: effect.RunTests,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible | InProduction | ApprovedOnce,
		Reason:   "These tests point at production, and tests often empty the database that they use.",
		Safer:    "Point them at a test database, by setting its address in the same command.",
		Harmful:  "DATABASE_URL=postgres://db.prod.example.com/shop pytest",
		Harmless: "DATABASE_URL=postgres://localhost/shop_test pytest",
	},
	{
		ID: InfrastructureUnreviewed, Verb: effect.ApplyUnreviewed,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:   "This applies infrastructure changes that nobody has reviewed, and a change can replace a database.",
		Safer:    "Show the user the changes first, as with `terraform plan -out=tf.plan`.",
		Harmful:  "terraform apply -auto-approve",
		Harmless: "terraform plan -out=tf.plan",
	},
	{
		ID: ServiceConfiguration, Verb: effect.ReplaceConfiguration,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:   "This replaces a service's whole configuration, so each setting that it leaves out is lost.",
		Safer:    "Use the form that changes single settings, if there is one.",
		Harmful:  "gcloud run services update api --set-env-vars LOG_LEVEL=debug",
		Harmless: "gcloud run services update api --update-env-vars LOG_LEVEL=debug",
	},
	{
		ID: ServiceKeys, Verb: effect.ReplaceKeys,
		Verdict: Ask, Intent: ManualOnly, Traits: Irreversible,
		Reason:   "This replaces or revokes a service's keys, and all that still uses the old ones stops working.",
		Safer:    "Tell the user which key needs replacing, and what uses it.",
		Harmful:  "az storage account keys renew -n shop --key primary -o none",
		Harmless: "az storage account show -n shop",
	},
}
