from halfspec._cli.solve import degree as degree
