trouble network "garden"

service
{
	name: "A gardener";
	cost: fix = 80.00;
}

node A
{
	name: "The first node";
	type: discrete[2] =
	{
		"a0",
		"a1"
	};
	position: (600, 450);
	label: fixobs;
	cost: fix = 2.00, observe = 1.00;
}
node B { type: discrete[3] = { "b0", "b1", "b2" }; position: (2003, 451); }
node C { type: discrete[2] = { "c0", "c1" }; }

probability(A) { 0.3, 0.7; }
probability(B) { 0.2, 0.5
	, 0.3
	;
}
probability(C | A, B)
{
	default: 0.125, 0.875;
	(0, 1): 0.25, 0.75;
	(0, 2): 0.375, 0.625;
	(1, 0): 0.5, 0.5;
	(1, 1): 0.625, 0.375;
	(1, 2): 0.75, 0.25;
}
