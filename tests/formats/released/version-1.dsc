belief network "Every \"feature\" of a variable; node {1}"
// bneditor = 1
// bneditor_notes = ['3e1615f1','About the ~006eetwork: ~0076ariable data ~003d ~4f4e']
// bneditor_properties = ['0d4cbb29',[['bif','version 1.0',''],['xdsl','@numsamples','500']]]
// bneditor_captions = ['0d4cbb29',[['A ~003ccaption~003e~000ain two lines',[5.125,300]]]]
// bneditor_scenarios = ['0d4cbb29',[['Plain',[['Fever','is',['yes'],[]],['Age_years','is',['~003c5'],[]]]],['Every kind ~2713',[['a','is',['eq_1_plus_1'],[]],['Age_years','not',['~226565'],[]],['X1','likelihood',['off','on'],[0.2,0.9]],['X2','do',['on'],[]]]],['Empty',[]]]]
node Fever {
  name : "High fever";
  type : discrete [ 2 ] = { "yes", "no" };
  position : (10, -4);
  // bneditor_properties = ['0d4cbb29',[['net','HR_Group','~00220~0022']]]
  // bneditor_position = ['a6381536',[10.25,-3.5]]
  // bneditor_colour = ['25cbfc4f','#ffcc00']
  // bneditor_arcs = [['Age_years',true,null]]
  // bneditor_noisymax = [[[0,1,0.5,0.5,0.75,0.25],[0.5,0.5,0,1]],[0.25,0.75],[0,1]]
}
node Age_years {
  name : "Âge (years)";
  type : discrete [ 3 ] = { "<5", "5 to 65", "≥65" };
  position : (200, 40);
  // bneditor_name = ['c8c48bf8','~00c2ge ~0028years~0029']
  // bneditor_notes = ['3e1615f1','a ~003d b~003b ~002f~002f 100~0025~000d~000a~0009~006eode two ']
  // bneditor_label = ['9f66e1ed','']
  // bneditor_compact = true
  // bneditor_bounds = ['f5f7c981',[[-Infinity,5],[5,65],[65,Infinity]]]
}
node a {
  name : " a\"; } ";
  type : discrete [ 2 ] = { "<b>x</b>", "eq_1_plus_1" };
  // bneditor_name = ['1baf66fa',' a~0022~003b ~007d~0001 ']
  // bneditor_label = ['50590d8b','']
  // bneditor_labels = [['eq_1_plus_1','~003d1+1~000a~d83d~de00']]
}
node X1 {
  name : "probability of \"states\" = {x}";
  type : discrete [ 2 ] = { "off", "on" };
  // bneditor_notes = ['3e1615f1','Plain notes~002c n~00e9.']
  // bneditor_arcs = [['Fever',false,0.75]]
  // bneditor_plate = ['1d59854a',['X',[['t',1]]]]
  // bneditor_tie = ['05a90127','step']
  // bneditor_counts = ['05a90127',[[8,0,1.5,7],[1]]]
}
node X2 {
  type : discrete [ 2 ] = { "off", "on" };
  // bneditor_plate = ['3674d689',['X',[['t',2]]]]
  // bneditor_tie = ['3dd6f978','step']
  // bneditor_counts = ['3dd6f978',[[8,0,1.5,7],[1]]]
}
node Gate {
  type : discrete [ 2 ] = { "shut", "open" };
  // bneditor_properties = ['0d4cbb29',[['xmlbif','cost','3']]]
  // bneditor_deterministic = true
}
node Later {
  type : discrete [ 2 ] = { "a", "b" };
  // bneditor_unfilled = ['6236f971',[[0,1],[2,3]]]
}
probability ( Fever | Age_years, a ) {
  (0, 0) : 0.625, 0.375;
  (0, 1) : 0.25, 0.75;
  (1, 0) : 0.8125, 0.1875;
  (1, 1) : 0.625, 0.375;
  (2, 0) : 0.90625, 0.09375;
  (2, 1) : 0.8125, 0.1875;
}
probability ( Age_years ) {
  0.1, 0.7, 0.2;
}
probability ( a ) {
  0.5, 0.5;
}
probability ( X1 | Fever ) {
  (0) : 0.9, 0.1;
  (1) : 0.2, 0.8;
}
probability ( X2 | X1 ) {
  (0) : 0.9, 0.1;
  (1) : 0.2, 0.8;
}
probability ( Gate | X2 ) {
  (0) : 0.0, 1.0;
  (1) : 1.0, 0.0;
}
probability ( Later | Age_years ) {
  (0) : 0.5, 0.5;
  (1) : 0.25, 0.75;
  (2) : 0.5, 0.5;
}
