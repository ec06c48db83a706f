package main

deny contains message if {
	some unit in input.units
	startswith(unit.path, "prod/")
	some dependency in unit.dependencies
	not startswith(dependency.path, "prod/")
	message := sprintf("%s depends on %s", [unit.path, dependency.path])
}
