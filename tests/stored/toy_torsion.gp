\\ Writes toy_torsion.json: gp -q toy_torsion.gp > toy_torsion.json
\\ All of E[5] on y^2 = x^3 + x over F19[i], with PARI's Weil and reduced Tate pairings.
default(linewrap, 0);
i = ffgen(Mod(1, 19) * ('x^2 + 1)); E = ellinit([1, 0], i); one = i^0;
ints(z) = my(c = (z * one).pol); [polcoef(c, 0), polcoef(c, 1)];
T = [[0]];
{forvec(c = [[0, 18], [0, 18]], x = c[1] + c[2] * i;
  foreach(ellordinate(E, x), y, if(ellmul(E, [x, y], 5) == [0], T = concat(T, [[x, y]]))))};
table(f) = vector(#T, a, vector(#T, b, ints(f(T[a], T[b]))));
print("{\"points\": ", apply(P -> if(#P == 1, [], concat(ints(P[1]), ints(P[2]))), T), ",");
print("\"weil\": ", table((P, Q) -> ellweilpairing(E, P, Q, 5)), ",");
print("\"tate\": ", table((P, Q) -> elltatepairing(E, P, Q, 5)^72), "}");
quit
